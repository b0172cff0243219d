package main

import (
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
)

// The words that --map takes in place of a file.
const (
	builtInMap = "arena"
	noMap      = "none"
)

func mapFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "map", Usage: usage, TakesFile: true}
}

// mapPath returns what --map names in a form that a daemon in another directory understands.
func mapPath(given string) (string, error) {
	if given == "" || ((given == builtInMap || given == noMap) && !isFile(given)) {
		return given, nil
	}
	return filepath.Abs(given)
}

// pinMap makes --map, or else the arena, the level of a match. It returns the file that the daemons must load, if any.
func pinMap(c *cli.Context, r *rules.Rules) (pinned *rules.Rules, file string, err error) {
	l, file, err := chosenLevel(c, r)
	if err != nil {
		return nil, "", err
	}
	pinned, err = pinLevel(c, l, r)
	return pinned, file, err
}

// chosenLevel returns the level that --map names, or else the arena, and its file if it has one.
func chosenLevel(c *cli.Context, r *rules.Rules) (l *level.Level, file string, err error) {
	l = level.Arena()
	switch file, err = mapPath(c.String("map")); {
	case err != nil:
	case c.IsSet("map") && file == "":
		err = usageError("--map is empty; give a file, %s or %s", builtInMap, noMap)
	case file == noMap:
		l, file = nil, ""
	case file == builtInMap:
		file = ""
	case file != "":
		l, err = loadLevel(c.String("map"))
	case r.Level.Hash == "" && c.IsSet("exec"): // the game knows nothing of the arena's walls
		l = nil
	case r.Level.Hash != "" && r.Level.Hash != l.Hash():
		err = usageError("the rules pin the level %s; give its file with --map", r.Level.Hash)
	}
	return l, file, err
}

func pinLevel(c *cli.Context, l *level.Level, r *rules.Rules) (*rules.Rules, error) {
	pinned, err := level.Pin(r, l)
	if err != nil {
		return nil, badUsage{err}
	}
	warnOfLevel(c, l, pinned)
	return pinned, nil
}

// warnOfLevel says if a level's scale or up axis looks wrong.
func warnOfLevel(c *cli.Context, l *level.Level, r *rules.Rules) {
	if l != nil {
		for _, hint := range levelHints(l, r) {
			_, _ = fmt.Fprintln(c.App.ErrWriter, "warning:", hint) // there is nowhere else to say it
		}
	}
}
