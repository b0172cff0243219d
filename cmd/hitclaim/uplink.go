package main

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/peer/impair"
)

// defaultQueue is how much a home router commonly holds back.
const defaultQueue = time.Second

// connectionFlags returns the flags that describe each member's own connection. loadImpairment reads them.
func connectionFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "outage", Usage: "lose all that a member sends for `LENGTH/EVERY`, such as 150ms/5s"},
		&cli.StringFlag{Name: "uplink", Usage: "let each member send at `RATE`, such as 500kbit; " + queueUsage},
	}
}

const queueUsage = "500kbit/300ms sets its queue, which is otherwise 1s"

// uplinkSyntax is a number, a prefix, a unit, perhaps "per second", and perhaps a queue.
var uplinkSyntax = regexp.MustCompile(`(?i)^([0-9.]+)([kmg]i?)?(bits?|bytes?|b)?(ps|/s|/sec)?(?:/(.+))?$`)

var ratePrefixes = map[string]float64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30}

// parseUplink reads RATE or RATE/QUEUE.
func parseUplink(text string) (impair.Uplink, error) {
	notRate := fmt.Errorf("%.40q is not a rate; write one such as 500kbit, or with its queue 500kbit/300ms", text)
	fields := uplinkSyntax.FindStringSubmatch(strings.ReplaceAll(text, " ", ""))
	if fields == nil {
		return impair.Uplink{}, notRate
	}
	prefix, unit, queue := strings.ToLower(fields[2]), fields[3]+fields[4], fields[5]
	number, err := strconv.ParseFloat(fields[1], 64)
	bits := bitsIn(unit)
	switch {
	case err != nil:
		return impair.Uplink{}, notRate
	case bits == 0 && prefix == "":
		return impair.Uplink{}, fmt.Errorf("%.40q is ambiguous; write %[2]gbit, %[2]gkbit or %[2]gmbit", text, number)
	case bits == 0:
		return impair.Uplink{}, fmt.Errorf("%.40q is ambiguous; write %g%sbit for bits a second, or %g%[3]sbit for bytes",
			text, number, prefix, 8*number)
	}
	rate := math.Round(number * ratePrefixes[prefix] * bits)
	if rate < impair.MinRate || rate > impair.MaxRate {
		return impair.Uplink{}, fmt.Errorf("%.40q is out of range; give %gkbit to %ggbit", text, impair.MinRate/1e3, impair.MaxRate/1e9)
	}
	uplink := impair.Uplink{Rate: int64(rate), Queue: defaultQueue}
	if queue == "" {
		return uplink, nil
	}
	if uplink.Queue, err = time.ParseDuration(queue); err != nil {
		return impair.Uplink{}, fmt.Errorf("the queue cannot be %.40q; give a time with its unit, as in 500kbit/300ms", queue)
	}
	return uplink, nil
}

// bitsIn returns how many bits a unit of rate stands for, or 0 if people use it for both bits and bytes.
func bitsIn(unit string) float64 {
	switch lower := strings.ToLower(unit); {
	case strings.HasPrefix(lower, "bit"), unit == "bps":
		return 1
	case strings.HasPrefix(lower, "byte"), unit == "B/s", unit == "B/sec", unit == "Bps":
		return 8
	}
	return 0
}
