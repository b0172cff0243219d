package cheat

import "github.com/hitclaim/hitclaim/claim/clock"

// restTime is how long the switch stays off after a hold.
const restTime = 1500 * ms

// holdTimes are taken in turn.
var holdTimes = [...]clock.Micros{600 * ms, 1000 * ms, 400 * ms, 800 * ms}

// hold is the lag switch. While it is on, everything that the member sends waits for the same moment.
type hold struct {
	on    bool
	until clock.Micros
	count int
}

func (c *Client) throwSwitch() {
	if h := &c.hold; h.count == 0 || c.now >= h.until+restTime {
		h.on, h.until = true, c.now+holdTimes[h.count%len(holdTimes)]
		h.count++
		c.setTaint(1)
		c.workSwitch()
	}
}

func (c *Client) workSwitch() {
	switch h := &c.hold; {
	case h.on && c.now >= h.until:
		c.Release()
	case h.on:
		held := c.uplink.Usual
		held.Delay, held.Trace = held.Delay+(h.until-c.now).Duration(), nil
		c.uplink.Set(held)
	}
}

// Release turns the lag switch off. Call it after the bot's last frame, since the uplink outlasts the room.
func (c *Client) Release() {
	if c.hold.on {
		c.hold.on = false
		c.setTaint(0)
		c.uplink.Set(c.uplink.Usual)
	}
}
