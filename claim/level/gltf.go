package level

import (
	"cmp"
	"fmt"
	"regexp"
)

const (
	maxNesting = 1024    // of nodes
	maxPieces  = 1 << 20 // primitives, counted once for each node that shows them
)

// A gltfReader first walks the scene and counts, and only then makes triangles. So a small file that instances its way
// past the limit is refused before it has claimed any memory.
type gltfReader struct {
	*document
	source  bufferSource
	buffers map[int][]byte
	visited []bool // by node
	pieces  []piece
	skipped Skipped

	triangles, patches int
}

func readGLTF(text []byte, source bufferSource) (harvest, error) {
	d, err := decodeDocument(text)
	if err != nil {
		return harvest{}, err
	}
	r := gltfReader{document: d, source: source, buffers: map[int][]byte{}, visited: make([]bool, len(d.Nodes))}
	if err := r.walkScene(); err != nil {
		return harvest{}, err
	}
	h := harvest{skipped: r.skipped}
	h.skipped.Unplaced = r.unplaced()
	for _, p := range r.pieces {
		triangles, err := p.unfold()
		if err != nil {
			return harvest{}, r.blame(p.node, fmt.Errorf("mesh %d, primitive %d: %w", p.mesh, p.primitive, err))
		}
		h.meshes = append(h.meshes, Mesh{p.name, triangles})
	}
	return h, nil
}

// walkScene takes the default scene, else the first, else every node.
func (r *gltfReader) walkScene() error {
	var roots []int
	if len(r.Scenes) > 0 {
		scene, err := pick(r.Scenes, "scene", r.Scene)
		if err != nil {
			return err
		}
		roots = scene.Nodes
	} else {
		roots = r.orphans()
	}
	for _, i := range roots {
		if err := r.walk(i, &identity, "", 0); err != nil {
			return err
		}
	}
	for i, seen := range r.visited {
		if !seen && len(r.Scenes) == 0 {
			return fmt.Errorf("node %d has no root: its ancestors form a cycle", i)
		}
	}
	return nil
}

func (r *gltfReader) orphans() (roots []int) {
	isChild := map[int]bool{}
	for i := range r.Nodes {
		for _, child := range r.Nodes[i].Children {
			isChild[child] = true
		}
	}
	for i := range r.Nodes {
		if !isChild[i] {
			roots = append(roots, i)
		}
	}
	return roots
}

// stockName matches what Godot calls a mesh's node until someone renames it. There, a door is a body called "Door"
// with such a node below it.
var stockName = regexp.MustCompile(`^[_@]?(MeshInstance|MultiMeshInstance|CSG[A-Z][a-z]+)(3D)?[_@]?\d*$`)

func (r *gltfReader) walk(i int, parent *transform, ancestor string, depth int) error {
	n, err := pick(r.Nodes, "node", i)
	switch {
	case err != nil:
		return err
	case r.visited[i]:
		return fmt.Errorf("node %d is reached twice: it is in a cycle, or has two parents", i)
	case depth == maxNesting:
		return fmt.Errorf("node %d is nested more than %d deep, which is the limit", i, maxNesting)
	}
	r.visited[i] = true
	local, err := n.transform()
	if err != nil {
		return r.blame(i, err)
	}
	world, name := parent.after(local), cleanName(n.Name)
	if ancestor != "" && stockName.MatchString(name) {
		name = ancestor
	}
	if n.Mesh != nil {
		if err := r.show(i, world, name, ancestor); err != nil {
			return r.blame(i, err)
		}
	}
	for _, child := range n.Children {
		if err := r.walk(child, &world, cmp.Or(name, ancestor), depth+1); err != nil {
			return err
		}
	}
	return nil
}

// show notes a piece for each primitive of a node's mesh.
func (r *gltfReader) show(i int, world transform, name, ancestor string) error {
	n := &r.Nodes[i]
	m, err := pick(r.Meshes, "mesh", *n.Mesh)
	if err != nil {
		return err
	}
	p := piece{node: i, mesh: *n.Mesh, name: cmp.Or(name, cleanName(m.Name), ancestor), world: world}
	if n.Skin != nil {
		p.world = identity // glTF places such a mesh by its joints alone; this is the pose that it was bound in
	}
	if p.instances, err = r.instances(n); err != nil {
		return err
	}
	weights := m.Weights
	if n.Weights != nil {
		weights = n.Weights
	}
	for p.primitive = range m.Primitives {
		if err := r.note(p, &m.Primitives[p.primitive], weights); err != nil {
			return fmt.Errorf("mesh %d, primitive %d: %w", p.mesh, p.primitive, err)
		}
	}
	return nil
}

func (r *gltfReader) blame(i int, err error) error {
	if name := r.Nodes[i].Name; name != "" {
		return fmt.Errorf("node %d (%.80q): %w", i, name, err)
	}
	return fmt.Errorf("node %d: %w", i, err)
}

// unplaced counts the meshes on nodes outside the scene, and those on no node.
func (r *gltfReader) unplaced() (count int) {
	used := map[int]bool{}
	for i := range r.Nodes {
		if mesh := r.Nodes[i].Mesh; mesh != nil {
			if used[*mesh] = true; !r.visited[i] {
				count++
			}
		}
	}
	for i := range r.Meshes {
		if !used[i] {
			count++
		}
	}
	return count
}
