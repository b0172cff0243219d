package level

import (
	"math"
)

const (
	maxLeaf  = 4  // faces
	maxBins  = 16 // candidate splits along one axis
	freeRein = 40 // levels that are split by cost; below them faces are halved, which ends within 22 more
	maxDepth = 64
	boxCost  = 1.0 // of testing a node's two boxes, where a triangle costs 1
)

// A tree is a bounding-volume hierarchy, split by the surface-area heuristic (Wald, "On fast Construction of
// SAH-based Bounding Volume Hierarchies", 2007). Its shape affects how long a query takes and not what it finds.
type tree struct {
	root  link
	nodes []node
	faces []face // each leaf's lie together
}

// A link is a node's index, or a leaf's first face, above three bits that count the leaf's faces.
type link uint32

func linkTo(index, faces int) link { return link(index<<3 | faces) }
func (l link) index() int          { return int(l >> 3) }
func (l link) faces() int          { return int(l & 7) }

// A node holds its children's boxes and not its own, so that one cache line decides where a ray goes next.
type node struct {
	boxes    [2]box
	children [2]link
	_        [8]byte
}

// An item stands for a face while the tree is built.
type item struct {
	box
	face uint32
}

func build(faces []face) tree {
	items := make([]item, len(faces))
	for i := range faces {
		items[i] = item{around(&faces[i].Triangle), uint32(i)}
	}
	t := tree{nodes: make([]node, 0, len(faces)*2/3)}
	t.root = t.grow(items, 0, enclose(items), 0)
	t.faces = make([]face, len(faces))
	for i := range items {
		t.faces[i] = faces[items[i].face]
	}
	return t
}

// grow reorders the items, which start at offset among all of them, and returns the subtree that holds them.
func (t *tree) grow(items []item, offset int, bounds box, depth int) link {
	best := split{cost: math.Inf(1)}
	if len(items) > 1 && depth < freeRein {
		best = cheapestSplit(items)
	}
	if len(items) <= maxLeaf && (float64(len(items))-boxCost)*bounds.area() <= best.cost {
		return linkTo(offset, len(items))
	}
	middle := len(items) / 2
	if math.IsInf(best.cost, 1) {
		best.boxes = [2]box{enclose(items[:middle]), enclose(items[middle:])}
	} else {
		middle = best.partition(items)
	}
	index := len(t.nodes)
	t.nodes = append(t.nodes, node{boxes: best.boxes})
	left := t.grow(items[:middle], offset, best.boxes[0], depth+1)
	right := t.grow(items[middle:], offset+middle, best.boxes[1], depth+1)
	t.nodes[index].children = [2]link{left, right}
	return linkTo(index, 0)
}

func enclose(items []item) box {
	b := noBox
	for i := range items {
		b.add(&items[i].box)
	}
	return b
}

// A ruler sorts items into bins by their centres along one axis.
type ruler struct {
	axis, bins   int
	start, scale float64
}

func (r *ruler) bin(it *item) int { return min(int((it.centre(r.axis)-r.start)*r.scale), r.bins-1) }

// A split sends the bins below edge to the left. Its cost is infinite if no plane parts the items.
type split struct {
	ruler
	edge  int
	cost  float64
	boxes [2]box
}

func cheapestSplit(items []item) split {
	best := split{cost: math.Inf(1)}
	for axis := range 3 {
		lo, hi := math.Inf(1), math.Inf(-1)
		for i := range items {
			c := items[i].centre(axis)
			if c < lo {
				lo = c
			}
			if c > hi {
				hi = c
			}
		}
		if bins := min(len(items), maxBins); hi > lo {
			best.improve(items, ruler{axis, bins, lo, float64(bins) / (hi - lo)})
		}
	}
	return best
}

// improve tries each of a ruler's edges. Its first and last bins are never empty, so neither is any side.
func (s *split) improve(items []item, r ruler) {
	var (
		boxes, above [maxBins]box
		counts       [maxBins]int
	)
	for i := range r.bins {
		boxes[i] = noBox
	}
	for i := range items {
		bin := r.bin(&items[i])
		boxes[bin].add(&items[i].box)
		counts[bin]++
	}
	right := noBox
	for i := r.bins - 1; i > 0; i-- {
		right.add(&boxes[i])
		above[i] = right
	}
	left, n := noBox, 0
	for edge := 1; edge < r.bins; edge++ {
		left.add(&boxes[edge-1])
		n += counts[edge-1]
		if cost := left.area()*float64(n) + above[edge].area()*float64(len(items)-n); cost < s.cost {
			*s = split{r, edge, cost, [2]box{left, above[edge]}}
		}
	}
}

// partition moves the left side's items to the front, and returns how many they are.
func (s *split) partition(items []item) (n int) {
	for i := range items {
		if s.bin(&items[i]) < s.edge {
			items[i], items[n] = items[n], items[i]
			n++
		}
	}
	return n
}
