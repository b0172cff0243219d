package web

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"iter"
	"math"
	"net/http"
	"slices"

	"github.com/hitclaim/hitclaim/claim/geom"
	"github.com/hitclaim/hitclaim/claim/level"
)

// WriteJSON answers a request with a value.
func WriteJSON[T any](w http.ResponseWriter, value T) {
	data, err := json.Marshal(value)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(data) // a browser that has gone needs no answer
}

// WriteScene answers a request with a scene's triangles, as api.js's getFloats reads them: nine little-endian float32
// each, in the room's coordinates. A nil scene has none.
func WriteScene(w http.ResponseWriter, scene *level.Scene) {
	if scene == nil {
		writeTriangles(w, slices.Values([]level.Triangle{}))
		return
	}
	writeTriangles(w, scene.Triangles())
}

// WriteCarried is WriteScene for a mesh that bodies carry, in a body's own frame.
func WriteCarried(w http.ResponseWriter, mesh *level.Carried) {
	unmoved := level.Moved{Carried: mesh, Orientation: geom.Quat{W: 1}}
	writeTriangles(w, unmoved.Triangles())
}

func writeTriangles(w http.ResponseWriter, triangles iter.Seq[level.Triangle]) {
	w.Header().Set("Content-Type", "application/octet-stream")
	out := bufio.NewWriterSize(w, 64<<10)
	for triangle := range triangles {
		data := out.AvailableBuffer()
		for _, corner := range triangle {
			for _, f := range [...]float64{corner.X, corner.Y, corner.Z} {
				data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(f)))
			}
		}
		if _, err := out.Write(data); err != nil {
			return
		}
	}
	_ = out.Flush() // as in WriteJSON
}
