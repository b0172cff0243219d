package contract_test

import (
	"fmt"

	"github.com/hitclaim/hitclaim/claim/contract"
)

func Example() {
	samples := []contract.Sample{ // in a game, from Recorder.Samples
		{Attack: 42, Frame: 121, Target: 7},
		{Attack: 42, Frame: 122, Target: 7, Duplicate: true},
		{Attack: 42, Frame: 128, Target: 9},
	}
	failures := contract.Check(samples,
		contract.MustParse("attack 42 hits target 7 exactly once in frames 120-126"),
		contract.Hits(42, 9).InFrames(120, 126),
		contract.Hits(42, 8).Times(0),
	)
	fmt.Println(failures.Err())
	// Output:
	// window error: attack 42 hit target 9 in frame 128, 2 frames too late for frames 120-126
	//     contract: attack 42 hits target 9 exactly once in frames 120-126
}

func ExampleScenario_Run() {
	scenario, err := contract.Load("../../docs/examples/contracts/tunnel.toml")
	if err != nil {
		fmt.Println(err)
		return
	}
	failures, err := scenario.Run()
	fmt.Println(len(failures), err)
	// Output: 0 <nil>
}
