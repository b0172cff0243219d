package contract

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hitclaim/hitclaim/claim/source"
)

const maxContracts = 1000 // in one file

var (
	stageKeys = []string{"rules", "set", "level", "buffer", "attacks", "targets"}
	topKeys   = slices.Concat([]string{"contracts", "samples"}, stageKeys)
)

var scenarioFormat = source.Format{
	Noun:     "file of contracts",
	MaxBytes: 256 << 10,
	Slips: []source.Slip{{
		Line: regexp.MustCompile(`^[{]\s*("|$)`),
		Fix:  "contracts are TOML; if these are samples, end the file's name in .jsonl",
	}, {
		Line: regexp.MustCompile(`^attack .* hits `),
		Fix:  `put each contract in quotes, in a list: contracts = ["attack 1 hits target 7"]`,
	}},
}

// Scenario is a file of contracts. It may set out attacks and targets for the judge to play, or name a file of samples.
// If it does neither it is Bare, and its contracts are for Check.
type Scenario struct {
	contracts []Contract
	places    []source.Place // of each contract
	stage     *stage
	samples   string
}

// Load reads a TOML file of at most 256 KiB, and the rules and the level that it names. Paths in it are relative to
// it. An error has the file, the line and the fix.
func Load(path string) (*Scenario, error) {
	file, err := scenarioFormat.Load(path)
	if err != nil {
		return nil, err
	}
	return readScenario(file)
}

func readScenario(file *source.Value) (*Scenario, error) {
	root := &value{node: file, given: true, fault: new(error)}
	root.Only(topKeys, nil)
	s := &Scenario{}
	staged := slices.ContainsFunc(stageKeys, func(key string) bool { return root.Key(key).Given() })
	if samples := root.Key("samples"); samples.Given() && staged {
		samples.Fail("samples are checked as they are; leave out either samples, or %s", strings.Join(stageKeys, ", "))
	} else if samples.Given() {
		s.samples = beside(samples)
	} else if staged {
		s.stage = readStage(root)
	}
	s.readContracts(root)
	if err := root.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Scenario) readContracts(root *value) {
	const example = `["attack 1 hits target 7 exactly once"]`
	for _, v := range root.Need("contracts", example).Texts(maxContracts) {
		c, err := Parse(v.Text())
		switch {
		case err != nil:
			v.Fail("%w", err)
		case s.stage != nil:
			s.stage.vet(c, v)
		case c.needsScenario():
			v.Fail("%w", c.FitsSamples())
		}
		s.contracts, s.places = append(s.contracts, c), append(s.places, v.Place())
	}
	if len(s.contracts) == 0 {
		root.Key("contracts").Fail("there is nothing to check; write contracts = %s", example)
	}
}

// beside returns a path from a file as this process must spell it. Either slash divides it, so that one file serves on
// every system.
func beside(v *value) string {
	path := filepath.FromSlash(strings.ReplaceAll(v.Text(), `\`, "/"))
	if path == "" {
		v.Fail("the path is empty; name a file, or leave the key out")
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(v.Place().File), path)
}

// Contracts returns those of the file, in its order.
func (s *Scenario) Contracts() []Contract { return slices.Clone(s.contracts) }

// SamplesFile returns the path of the samples that the file names, or "".
func (s *Scenario) SamplesFile() string { return s.samples }

// Bare reports whether the file has only contracts, and so nothing to Run.
func (s *Scenario) Bare() bool { return s.stage == nil && s.samples == "" }

// Run plays the attacks or reads the samples, and checks the contracts. An error means that nothing was checked.
func (s *Scenario) Run() (Failures, error) {
	if s.Bare() {
		return nil, source.Place{File: s.places[0].File}.Errorf(
			`the contracts have nothing to check; add [[attacks]] or samples = "FILE.jsonl", or give samples with them`)
	}
	if s.stage != nil {
		return s.check(s.stage.play()), nil
	}
	samples, err := LoadSamples(s.samples)
	if err != nil {
		return nil, err
	}
	failures := s.Check(samples)
	for i := range failures {
		failures[i].Samples = s.samples
	}
	return failures, nil
}

// Check holds other samples to the file's contracts.
func (s *Scenario) Check(samples []Sample) Failures { return s.check(sortOut(samples)) }

func (s *Scenario) check(found archive) (failures Failures) {
	for i, c := range s.contracts {
		for _, f := range found.check(c) {
			f.File, f.Line = s.places[i].File, s.places[i].Line
			failures = append(failures, f)
		}
	}
	return failures
}
