package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/hitclaim/hitclaim/claim"
	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/cmd/internal/client"
	"github.com/hitclaim/hitclaim/cmd/internal/terminal"
	"github.com/hitclaim/hitclaim/peer"
)

// report prints the result of a call to the daemon, unless it failed. Tabs in the text make columns.
func report[T any](c *cli.Context, result T, err error, text func(T) string) error {
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return printJSON(c.App.Writer, result)
	}
	columns := tabwriter.NewWriter(c.App.Writer, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(columns, text(result)) // Flush reports
	return columns.Flush()
}

func printTerms(t client.Terms) string {
	text := fmt.Sprintf("room %v: mode %s, epoch %d, round %d\n", t.Room, t.Mode, t.Epoch.Number, t.Round)
	if l := t.Level; l.Hash != "" {
		text += fmt.Sprintf("level %s: scale %g, %s up", l.Hash, l.Scale, l.Up)
		if len(l.Off) > 0 {
			text += fmt.Sprintf(", off %q", l.Off)
		}
		text += "\n"
	}
	if i := slices.IndexFunc(t.Members, func(m claim.Member) bool { return m.ID == t.Referee }); i >= 0 {
		text += "refereed by " + terminal.Escape(t.Members[i].Name) + "\n"
	} else if t.Awaited {
		text += "the referee is absent or has only just joined, so targets give their own verdicts\n"
	}
	return text
}

func printLoaded(l loadedLevel) string { return "loaded level " + l.Hash + "\n" }

func printLeft(left roomLeft) string { return fmt.Sprintf("left room %v\n", left.Room) }

func printListing(listing roomListing) string {
	if len(listing.Rooms) == 0 {
		return "The daemon is in no room.\n"
	}
	var b strings.Builder
	b.WriteString("ROOM\tMODE\tMEMBERS\tHOST\n")
	for _, t := range listing.Rooms {
		fmt.Fprintf(&b, "%v\t%s\t%d\t%s\n", t.Room, t.Mode, len(t.Members), terminal.Escape(t.Members[0].Name))
	}
	return b.String()
}

func printRoom(room client.Room) string {
	var b strings.Builder
	b.WriteString(printTerms(room.Terms) + "\nID\tNAME\tROLE\tTEAM\tHEALTH\tKILLS\tDEATHS\tLINK\n")
	for _, m := range room.Members {
		var score claim.Score
		if i := slices.IndexFunc(room.Ledger, func(s claim.Score) bool { return s.Member == m.ID }); i >= 0 {
			score = room.Ledger[i]
		}
		role, link := string(m.Role), "this daemon"
		if m.Role == claim.Referee && m.ID != room.Referee {
			role += " (not in authority)"
		}
		if m.ID == room.Host {
			role += ", host"
		}
		if i := slices.IndexFunc(room.Links, func(l peer.Link) bool { return l.Member == m.ID }); i >= 0 {
			link = printLink(room.Links[i])
		}
		health := "-"
		if score.Life > 0 {
			health = fmt.Sprintf("%g", score.Health)
		}
		fmt.Fprintf(&b, "%d\t%s\t%s\t%d\t%s\t%d\t%d\t%s\n",
			m.ID, terminal.Escape(m.Name), role, m.Team, health, score.Kills, score.Deaths, link)
	}
	for _, r := range room.Relays {
		if r.Trouble != "" {
			fmt.Fprintf(&b, "\nwarning: %s\n", terminal.Escape(r.Trouble))
		}
	}
	fmt.Fprintf(&b, "\ninvite: %s\n", room.Invite)
	return b.String()
}

// connectingSilence is how long a link with no route may be quiet before that is a fault. A new link's silence counts
// from when it was made.
const connectingSilence = 3 * clock.Second

func printLink(l peer.Link) string {
	switch {
	case l.Route != "" && l.RoundTrip > 0:
		return fmt.Sprintf("%s, %.0f ms", l.Route, l.RoundTrip.Millis())
	case l.Route != "" || l.Silence < connectingSilence:
		return "connecting"
	}
	return "no route"
}
