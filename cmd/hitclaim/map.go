package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/claim/rules"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

func mapCommand() *cli.Command {
	return &cli.Command{
		Name:  "map",
		Usage: "describe a level, or trace segments through it",
		Subcommands: []*cli.Command{{
			Name:        "check",
			Usage:       "describe a level",
			ArgsUsage:   "FILE",
			Description: `FILE is an OBJ, .glb or .gltf file, or "arena" for the built-in level.`,
			Flags:       append(rulesFlags(), jsonFlag()),
			Action:      checkMap,
		}, {
			Name:      "trace",
			Usage:     `read x1,y1,z1,x2,y2,z2 lines, and print a distance or "clear" for each`,
			ArgsUsage: "FILE",
			Description: "Segments come from standard input. They are in the file's own units and axes, unless " +
				"--room-units is given.\nlevel.off applies either way.",
			Flags: append(rulesFlags(), jsonFlag(), &cli.BoolFlag{
				Name:  "room-units",
				Usage: "use the room's units and axes, as level.scale and level.up give them",
			}),
			Action: traceMap,
		}},
	}
}

// loadLevel reads a level's file. The word "arena" means the built-in level, unless a file has that name.
func loadLevel(path string) (*level.Level, error) {
	if path == level.Arena().Name() && !isFile(path) {
		return level.Arena(), nil
	}
	l, err := level.Load(path)
	if err != nil {
		return nil, usageError("%s", terminal.Escape(err.Error()))
	}
	return l, nil
}

// isFile reports whether there is something other than a directory at path.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// A placedMap is a map command's level, both as its file has it and as the rules stand it in a room. The
// meshes in level.off are off in both, and a mesh that bodies carry is where the file has it.
type placedMap struct {
	rules      *rules.Rules
	file, room *level.Scene
}

func loadPlacedMap(c *cli.Context) (m placedMap, err error) {
	if c.NArg() != 1 {
		return m, usageError("give one level, as in: %s level.glb", c.Command.HelpName)
	}
	if m.rules, err = loadRules(c); err != nil {
		return m, err
	}
	l, err := loadLevel(c.Args().First())
	if err != nil {
		return m, err
	}
	if _, err = l.PlaceFor(m.rules); err != nil {
		return m, usageError("%s", terminal.Escape(err.Error()))
	}
	if m.room, err = l.Place(m.rules.Level); err != nil {
		return m, err
	}
	m.file, err = l.Place(rules.Level{Scale: 1, Up: rules.YUp, Off: m.rules.Level.Off})
	return m, err
}
