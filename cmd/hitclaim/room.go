package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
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
			roomAction("set", "[ROOM] [KEY=VALUE...]", "change rules, such as mode=shooter (host only)", roomSet, file),
			roomAction("team", "ROOM MEMBER TEAM", "put a member on a team, or with 0 on none (host only)", roomTeam),
			roomAction("loadout", "ROOM MEMBER [WEAPON...]", "give a member its own weapons (host only)", roomLoadout),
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
	}
}

func memberOf(c *cli.Context) client.As {
	if c.Bool("spectator") {
		return client.As{Name: c.String("name"), Role: claim.Spectator}
	}
	return client.As{Name: c.String("name")}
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
		case refusal.Code == claim.ErrInvalid, refusal.Code == claim.ErrBadInvite, refusal.Field == "room":
			return usageError("%s", terminal.Escape(refusal.Message))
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
	room, err := d.Create(c.Context, memberOf(c), r)
	return report(c, room, err, printRoom)
}

func roomJoin(c *cli.Context, d *client.Client) error {
	invite := strings.Join(c.Args().Slice(), "") // a chat program may have broken it
	room, err := d.Join(c.Context, memberOf(c), invite)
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
	if !c.IsSet("rules") {
		if len(settings) == 0 {
			return usageError("give a KEY=VALUE, such as mode=shooter, or --rules FILE")
		}
		terms, err := d.Set(c.Context, room, settings...)
		return report(c, terms, err, printTerms)
	}
	r, err := loadRules(c, settings...)
	if err != nil {
		return err
	}
	terms, err := d.SetRules(c.Context, room, r)
	return report(c, terms, err, printTerms)
}

func roomTeam(c *cli.Context, d *client.Client) error {
	team, err := strconv.ParseUint(c.Args().Get(2), 10, 8)
	if err != nil {
		return usageError("a team is a number from 1 to 255, or 0 for none, not %q", c.Args().Get(2))
	}
	return changeMember(c, d, client.Change{Team: new(uint8(team))})
}

func roomLoadout(c *cli.Context, d *client.Client) error {
	weapons := strings.Fields(strings.ReplaceAll(strings.Join(c.Args().Slice()[2:], " "), ",", " "))
	return changeMember(c, d, client.Change{Loadout: append([]string{}, weapons...)})
}

func changeMember(c *cli.Context, d *client.Client, change client.Change) error {
	room, member, err := roomAndMember(c, d)
	if err != nil {
		return err
	}
	terms, err := d.SetMember(c.Context, room, member, change)
	return report(c, terms, err, printTerms)
}

func roomReset(c *cli.Context, d *client.Client) error {
	terms, err := d.Reset(c.Context, c.Args().First())
	return report(c, terms, err, printTerms)
}

func roomKick(c *cli.Context, d *client.Client) error {
	room, member, err := roomAndMember(c, d)
	if err != nil {
		return err
	}
	if err := d.Kick(c.Context, room, member, c.Bool("new-invite")); err != nil {
		return err
	}
	after, err := d.Show(c.Context, room)
	return report(c, after, err, printRoom)
}

type roomLeft struct {
	Room claim.RoomID `json:"room"`
}

func roomLeave(c *cli.Context, d *client.Client) error {
	room, _ := d.Show(c.Context, c.Args().First()) // a room that is being joined afresh has no state, but can be left
	return report(c, roomLeft{room.Room}, d.Leave(c.Context, c.Args().First()), printLeft)
}

// roomAndMember resolves the first two arguments, or a lone MEMBER.
func roomAndMember(c *cli.Context, d *client.Client) (string, claim.MemberID, error) {
	prefix, who := c.Args().First(), c.Args().Get(1)
	if c.NArg() == 1 {
		prefix, who = "", prefix
	}
	room, err := d.Show(c.Context, prefix)
	if err != nil {
		return "", 0, err
	}
	member, err := findMember(room.Members, who)
	return room.Room.String(), member, err
}

// findMember prefers an ID to a name, so that nobody can hide behind a name that is another's ID.
func findMember(members []claim.Member, given string) (claim.MemberID, error) {
	if i := slices.IndexFunc(members, func(m claim.Member) bool { return fmt.Sprint(m.ID) == given }); i >= 0 {
		return members[i].ID, nil
	}
	var named []claim.MemberID
	for _, m := range members {
		if m.Name == given {
			named = append(named, m.ID)
		}
	}
	switch len(named) {
	case 0:
		return 0, usageError("the room has no member %q; hitclaim room show lists them", given)
	case 1:
		return named[0], nil
	}
	return 0, usageError("%d members are called %q; give one of their IDs: %v", len(named), given, named)
}
