// Dist builds the release archives and their checksums, in dist/. Run it from the top of the repository, as `make dist`
// does. Its arguments are targets, such as windows/amd64; with none it builds them all.
package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const outDir = "dist"

var targets = []target{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64"}

func main() {
	if err := run(os.Args[1:]); err != nil {
		_, _ = fmt.Fprintln(os.Stderr, "dist:", err) // there is nowhere else to say it
		os.Exit(1)
	}
}

func run(args []string) error {
	for _, arg := range args {
		if !slices.Contains(targets, target(arg)) {
			return fmt.Errorf("%q is not a target; they are %v", arg, targets)
		}
	}
	papers, err := readPapers(os.DirFS("."))
	if err != nil {
		return fmt.Errorf("%w; run this from the top of the repository", err)
	}
	if err := emptyOutDir(); err != nil {
		return err
	}
	var sums []byte
	for _, t := range targets {
		if len(args) > 0 && !slices.Contains(args, string(t)) {
			continue
		}
		_, _ = fmt.Fprintln(os.Stderr, "building", t, "(a few minutes, the first time)")
		name, archive, err := release(t, papers)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		if err := os.WriteFile(filepath.Join(outDir, name), archive, 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(outDir, name))
	}
	return os.WriteFile(filepath.Join(outDir, "SHA256SUMS"), sums, 0o644)
}

// emptyOutDir leaves no archive of another version beside checksums that do not cover it.
func emptyOutDir() error {
	if err := os.RemoveAll(outDir); err != nil {
		return err
	}
	return os.Mkdir(outDir, 0o755)
}

// release returns one target's archive, and a name for it.
func release(t target, papers []file) (name string, archive []byte, err error) {
	program, err := t.build()
	if err != nil {
		return "", nil, err
	}
	packages, err := t.packages()
	if err != nil {
		return "", nil, err
	}
	text, err := notices(packages)
	if err != nil {
		return "", nil, err
	}
	files := append([]file{program.file, {name: "NOTICES.txt", data: text}}, papers...)
	top := strings.Join([]string{"hitclaim", program.version, t.system(), t.arch()}, "-")
	if t.system() == "windows" {
		archive, err = packZip(top, files, program.time)
		return top + ".zip", archive, err
	}
	archive, err = packTar(top, files, program.time)
	return top + ".tar.gz", archive, err
}
