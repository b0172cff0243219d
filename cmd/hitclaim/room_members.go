package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
)

// The room commands that are about members and rounds.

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

func roomReferee(c *cli.Context, d *client.Client) error {
	prefix, id, err := roomAndMember(c, d)
	if err != nil {
		return err
	}
	room, err := d.Show(c.Context, prefix)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(room.Members, func(m claim.Member) bool { return m.ID == id && m.Role == claim.Referee })
	if i < 0 {
		return usageError("member %d is not in the room as a referee; it must join with --referee", id)
	}
	terms, err := d.Set(c.Context, prefix, "referee="+room.Members[i].Key.String())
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
