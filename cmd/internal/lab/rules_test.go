package lab

import (
	"strings"
	"testing"
)

func TestTheLabRefusesAGunThatItWouldMismeasure(t *testing.T) {
	for setting, want := range map[string]string{
		"heals=true":                 "hurts none",
		`affects=["self"]`:           "hurts none",
		"falloff=[[0,1],[2000,0.5]]": "leave weapons.shotgun.falloff empty",
	} {
		if _, err := Rules("weapons.shotgun." + setting); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
}
