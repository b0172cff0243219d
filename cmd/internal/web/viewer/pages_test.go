package viewer_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/hitclaim/hitclaim/claim/clock"
	"github.com/hitclaim/hitclaim/claim/level"
	"github.com/hitclaim/hitclaim/cmd/internal/cheat"
	"github.com/hitclaim/hitclaim/cmd/internal/simulate"
	"github.com/hitclaim/hitclaim/cmd/internal/web"
	"github.com/hitclaim/hitclaim/cmd/internal/web/browsertest"
	"github.com/hitclaim/hitclaim/cmd/internal/web/viewer"
	"github.com/hitclaim/hitclaim/peer/impair"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func browse(t *testing.T, page string, api http.Handler) *browsertest.Page {
	t.Helper()
	server, err := web.Listen("127.0.0.1:0", page, api)
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	return browsertest.Open(t, server.URL())
}

func record(t *testing.T, m simulate.Match) (dir string) {
	t.Helper()
	dir = t.TempDir()
	must(t, m.WriteLogs(dir))
	return dir
}

func TestLabPage(t *testing.T) {
	p := browse(t, viewer.LabPage, viewer.Lab())
	p.WaitText("#verdict", "Mismatch")
	p.WaitText("#sentence", "the target rewound to a time")
	p.Wait(`document.querySelectorAll(".dot").length === 12`)
	p.Click("#all")
	p.WaitText("#count", "of 200 shots")
	p.WaitText(".mode:last-child output", "%")
	p.Screenshot("lab")

	before := p.Text("#verdict")
	if p.Click("#mismatch"); p.Text("#verdict") == before || !strings.Contains(p.Text("#verdict"), "Mismatch") {
		t.Errorf("after %q, the next mismatch is %q", before, p.Text("#verdict"))
	}
	p.Set("#time", "-200000")
	p.WaitText("main .labels", "Present −2")
	const label = `document.querySelector("main .label").style.left`
	left := browsertest.Eval[string](p, label)
	p.Run(chromedp.DragAndDropXY(500, 300, 700, 340, 2))
	p.Wait(label + ` !== "` + left + `"`)

	const rate = `parseFloat(document.querySelector("#rate").textContent)`
	p.Click(`input[value="shooter"]`)
	p.Wait(rate + " < 2")

	p.Set("#ping", "350")
	p.Wait(rate + " > 10")
	p.Click("#mismatch")
	p.WaitText("#sentence", "rewind_cap")
	before = p.Text("#verdict")
	if p.Click("#fire"); p.Text("#verdict") == before {
		t.Errorf("firing left the page at %q", before)
	}
}

func TestMatchPage(t *testing.T) {
	const hostile = `<img src=x onerror=alert(1)>`
	dir := record(t, simulate.Match{
		Seed: 3, Duration: 12 * clock.Second, Level: level.Arena(), Cheat: cheat.Nudge,
		Link: impair.Profile{Delay: 30 * time.Millisecond},
	})
	quoted, err := json.Marshal(hostile)
	must(t, err)
	paths, err := filepath.Glob(filepath.Join(dir, "*"))
	must(t, err)
	for i, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		if i == 0 {
			data = data[:len(data)-20]
		}
		must(t, os.WriteFile(path, bytes.ReplaceAll(data, []byte(`"bot1"`), quoted), 0o600))
	}
	match, err := viewer.Open(dir, nil)
	must(t, err)

	p := browse(t, viewer.MatchPage, match.API())
	p.WaitText("#verdict", "4 members")
	p.WaitText("#warnings", "cut short")
	p.WaitText("main .labels", hostile)

	p.Set("#reason", "exact_view")
	p.Wait(`[...document.querySelectorAll("#claims .outcome")].every((o) => o.textContent === "rejudged: exact_view")`)
	p.Click("#next")
	p.WaitText("#verdict", hostile)
	p.WaitText(".checks .failed", "exact_view")
	p.WaitText(".checks .failed .figure", " units")
	p.WaitText("main .labels", "Judged")
	p.Wait(`[...document.querySelectorAll("main .label")].filter((l) => /^(Cited|Judged)$/.test(l.textContent))
		.every((l) => l.getBoundingClientRect().top >= document.querySelector("main header").offsetHeight)`)
	p.Screenshot("match")
	if browsertest.Eval[bool](p, `document.querySelector("img") !== null`) {
		t.Error("a name became markup")
	}

	p.Set("#time", "5000000")
	p.WaitText("#clock", "5.00 s")
	p.Click("#play")
	p.Wait(`document.querySelector("#time").valueAsNumber > 5000000`)
}
