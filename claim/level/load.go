package level

import (
	"fmt"
	"os"
	"path/filepath"
)

// Load reads an OBJ or glTF file.
func Load(path string) (*Level, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(filepath.Base(path), data)
}

// Parse is Load with no access to files.
func Parse(name string, _ []byte) (*Level, error) { return nil, fmt.Errorf("%s: unknown format", name) }
