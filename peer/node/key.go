package node

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const maxKeyFile = 16 << 10

// LoadKey reads an identity from a PEM file (PKCS #8, as `openssl genpkey -algorithm ed25519` writes). If there is no
// such file it makes a key and saves it, readable only by its owner. It refuses a file that others can read.
func LoadKey(path string) (ed25519.PrivateKey, error) {
	key, err := readKey(path)
	if !errors.Is(err, os.ErrNotExist) {
		return key, err
	}
	if err := saveNewKey(path); err != nil {
		return nil, fmt.Errorf("cannot save a new key in %s: %w", path, err)
	}
	return readKey(path)
}

func readKey(path string) (ed25519.PrivateKey, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	data, err := io.ReadAll(io.LimitReader(file, maxKeyFile))
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		return nil, fmt.Errorf("other users can read the key in %s; run: chmod 600 %q", path, path)
	}
	if block, _ := pem.Decode([]byte(strings.TrimPrefix(string(data), "\ufeff"))); block != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if key, ok := parsed.(ed25519.PrivateKey); ok {
			return key, nil
		}
	}
	return nil, fmt.Errorf("%s does not hold an Ed25519 key in PEM; move it away to get a new identity", path)
}

// saveNewKey links a finished file into place, so that a crash leaves no half key and two daemons that start at once
// end up with the same one.
func saveNewKey(path string) error {
	_, key, _ := ed25519.GenerateKey(rand.Reader) // crypto/rand never fails
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".key-*") // mode 0600
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	err = pem.Encode(file, &pem.Block{Type: "PRIVATE KEY", Bytes: der})
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Link(file.Name(), path); err == nil || errors.Is(err, os.ErrExist) {
		return nil
	}
	return os.Rename(file.Name(), path) // the file system has no links
}
