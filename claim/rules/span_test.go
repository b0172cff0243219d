package rules

import (
	"fmt"
	"strings"
	"testing"
)

func TestBareNumberThatMustHaveMeantSecondsOffersBothReadings(t *testing.T) {
	for key, number := range map[string]string{
		"respawn": "3", "weapons.rifle.reload": "2", "weapons.rocket.interval": "1.5", "swap_time": "1",
		"adjust.interval": "30", "movement.teleport_interval": "10", "max_rewind": "1", "view_delay": "0.05",
		"weapons.rifle.rewind_cap": "0.2", "backtrack_slack": "0.1",
	} {
		_, bare := Parse("rules.toml", []byte(key+" = "+number))
		_, inQuotes := Parse("rules.toml", fmt.Appendf(nil, "%s = %q", key, number))
		_, setting := Default().With(key + "=" + number)
		for _, err := range []error{bare, inQuotes, setting} {
			if err == nil || !strings.Contains(err.Error(), key) ||
				!strings.Contains(err.Error(), `"`+number+`s"`) || !strings.Contains(err.Error(), `"`+number+`ms"`) {
				t.Errorf("%s = %s: %v", key, number, err)
			}
		}
	}
}

func TestSensibleMillisecondsNeedNoUnit(t *testing.T) {
	r := parse(t, "respawn = 3000\nview_delay = 5\nswap_time = 0\n[weapons.rifle]\ninterval = 10\nreload = \"2ms\"")
	rifle := r.Weapon("rifle")
	if r.Respawn != 3000*ms || r.ViewDelay != 5*ms || r.SwapTime != 0 || rifle.Interval != 10*ms || rifle.Reload != 2*ms {
		t.Errorf("got %v, %v, %v, %v and %v", r.Respawn, r.ViewDelay, r.SwapTime, rifle.Interval, rifle.Reload)
	}
}
