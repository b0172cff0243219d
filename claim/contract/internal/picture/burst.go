package picture

import "github.com/hitclaim/hitclaim/claim/geom"

const (
	burstColour = "#8e44ad"
	dashed      = `stroke-dasharray="4 5"`
)

// Burst is where a projectile ended.
type Burst struct {
	At      geom.Vec
	Reach   float64    // of its splash
	Bounces []geom.Vec // where it touched a wall on its way
}

func (c *canvas) diamond(at point) {
	c.printf(`<path class="bounce" d="M%.1f %.1fl5 5l-5 5l-5 -5z" fill="white" stroke="%s" stroke-width="1.5"/>`,
		at.x, at.y-5, burstColour)
}

func (c *canvas) star(at point) {
	c.printf(`<path d="M0 -10l2 5l5 -2l-2 5l5 2l-5 2l2 5l-5 -2l-2 5l-2 -5l-5 2l2 -5l-5 -2l5 -2l-2 -5l5 2z" fill="%s"`+
		` stroke="white" transform="translate(%.1f %.1f)"/>`, burstColour, at.x, at.y)
}

func (c *canvas) ring(at point, radius float64) {
	c.printf(`<circle cx="%.1f" cy="%.1f" r="%.1f" fill="%s" fill-opacity="0.05" stroke="%[4]s" stroke-opacity="0.4"/>`,
		at.x, at.y, radius, burstColour)
}
