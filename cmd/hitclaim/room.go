package main

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
	"github.com/hitclaim/hitclaim/cmd/internal/daemon"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
)

func roomCommand() *cli.Command {
	newInvite := &cli.BoolFlag{Name: "new-invite", Usage: "make every invite so far useless", DisableDefaultText: true}
	file := &cli.StringFlag{Name: "rules", Usage: "first replace all the rules by a TOML `FILE`", TakesFile: true}
	return &cli.Command{
		Name:        "room",
		Usage:       "create, join and manage the rooms of a running daemon",
		Description: "ROOM is a room's ID, or enough of its start to be unique. MEMBER is a name or an ID.",
		Flags:       roomFlags(),
		Subcommands: []*cli.Command{
			roomAction("create", "", "make a room, and print its invite", roomCreate,
				append(memberFlags(), rulesFlags()...)...),
			roomAction("join", "INVITE...", "enter a room", roomJoin, memberFlags()...),
			roomAction("list", "", "list the daemon's rooms", roomList),
			roomAction("show", "[ROOM]", "print a room's members, scores and invite", roomShow),
			roomAction("set", "[ROOM] [KEY=VALUE...]", "change rules, such as mode=shooter (host only)", roomSet, file,
				mapFlag("change to the level in `FILE`, which every member must have loaded; or arena, or none")),
			roomAction("load", "FILE", "load a level, ahead of a change to it", roomLoad),
			roomAction("team", "ROOM MEMBER TEAM", "put a member on a team, or with 0 on none (host only)", roomTeam),
			roomAction("loadout", "ROOM MEMBER [WEAPON...]", "give a member its own weapons (host only)", roomLoadout),
			roomAction("referee", "[ROOM] MEMBER", "name a member that joined with --referee (host only)", roomReferee),
			roomAction("reset", "[ROOM]", "start a round (host only)", roomReset),
			roomAction("kick", "[ROOM] MEMBER", "remove a member, and keep it out (host only)", roomKick, newInvite),
			roomAction("leave", "[ROOM]", "leave a room", roomLeave),
		},
	}
}

func roomFlags() []cli.Flag {
	stateDir := &cli.StringFlag{Name: "state-dir", Usage: stateDirUsage, TakesFile: true}
	return []cli.Flag{jsonFlag(), stateDir, configFlag()}
}

func memberFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "name", Usage: "be `NAME` in the room (default: the daemon's)"},
		&cli.BoolFlag{Name: "spectator", Usage: "watch, without a body", DisableDefaultText: true},
		&cli.BoolFlag{Name: "referee", Usage: "judge for all, once the rules name this daemon", DisableDefaultText: true},
		mapFlag("play on the level in `FILE`, or on the built-in arena"),
	}
}

func memberOf(c *cli.Context) (as client.As, err error) {
	switch as.Name = c.String("name"); {
	case c.Bool("spectator") && c.Bool("referee"):
		return as, usageError("give --spectator or --referee, not both")
	case c.Bool("spectator"):
		as.Role = claim.Spectator
	case c.Bool("referee"):
		as.Role = claim.Referee
	}
	as.Map, err = mapPath(c.String("map"))
	return as, err
}

type roomFunc func(*cli.Context, *client.Client) error

// roomAction makes a command that talks to the daemon. Its arguments are counted against their description.
func roomAction(name, args, usage string, act roomFunc, flags ...cli.Flag) *cli.Command {
	most := len(strings.Fields(args))
	least := most - strings.Count(args, "[")
	action := func(c *cli.Context) error {
		if c.NArg() < least || c.NArg() > most && !strings.Contains(args, "...") {
			return usageError("usage: %s", strings.TrimSpace(c.Command.HelpName+" "+args))
		}
		config, err := loadDaemonConfig(c, "state-dir")
		if err != nil {
			return err
		}
		d, err := daemon.Dial(c.Context, config.StateDir)
		if err != nil {
			return err
		}
		defer d.Close()
		err = act(c, d)
		refusal, refused := errors.AsType[*claim.Error](err)
		switch {
		case !refused:
			return err
		case refusal.Code == claim.ErrInvalid, refusal.Code == claim.ErrBadInvite, refusal.Code == claim.ErrWrongLevel,
			refusal.Field == "room":
			return usageError("%s", terminal.Escape(refusal.Message))
		case refusal.Code == claim.ErrUnreachable: // it has a line for each address
			return errors.New(terminal.EscapeLines(refusal.Message))
		}
		return errors.New(terminal.Escape(refusal.Message)) // it may quote another member
	}
	return &cli.Command{Name: name, ArgsUsage: args, Usage: usage, Flags: append(flags, roomFlags()...), Action: action}
}

func roomCreate(c *cli.Context, d *client.Client) error {
	r, err := loadRules(c)
	if err != nil {
		return err
	}
	as, err := memberOf(c)
	if err != nil {
		return err
	}
	room, err := d.Create(c.Context, as, r)
	if err == nil && as.Map != "" && as.Map != noMap {
		l, _ := loadLevel(as.Map) // the daemon has just read it
		warnOfLevel(c, l, r)
	}
	return report(c, room, err, printRoom)
}

func roomJoin(c *cli.Context, d *client.Client) error {
	invite := strings.Join(c.Args().Slice(), "") // a chat program may have broken it
	as, err := memberOf(c)
	if err != nil {
		return err
	}
	room, err := d.Join(c.Context, as, invite)
	return report(c, room, err, printRoom)
}

type roomListing struct {
	Rooms []client.Terms `json:"rooms"`
}

func roomList(c *cli.Context, d *client.Client) error {
	rooms, err := d.List(c.Context)
	return report(c, roomListing{rooms}, err, printListing)
}

func roomShow(c *cli.Context, d *client.Client) error {
	room, err := d.Show(c.Context, c.Args().First())
	return report(c, room, err, printRoom)
}

func roomSet(c *cli.Context, d *client.Client) error {
	room, settings := "", c.Args().Slice()
	if len(settings) > 0 && !strings.Contains(settings[0], "=") {
		room, settings = settings[0], settings[1:]
	}
	path, err := mapPath(c.String("map"))
	change := client.RulesChange{Set: settings, Map: path}
	switch {
	case err != nil:
	case c.IsSet("rules"):
		change.TOML, err = loadRules(c)
	case len(settings) == 0 && path == "":
		err = usageError("give a KEY=VALUE, such as mode=shooter, or --rules FILE or --map FILE")
	}
	if err != nil {
		return err
	}
	terms, err := d.SetRules(c.Context, room, change)
	return report(c, terms, err, printTerms)
}

type loadedLevel struct {
	Hash string `json:"hash"`
}

func roomLoad(c *cli.Context, d *client.Client) error {
	path, err := mapPath(c.Args().First())
	if err != nil {
		return err
	}
	hash, err := d.LoadLevel(c.Context, path)
	return report(c, loadedLevel{hash}, err, printLoaded)
}
