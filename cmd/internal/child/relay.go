package child

import (
	"context"
	"fmt"
)

// RelayConfig describes a relay. With the same key file and a fixed port it has the same address at every start.
type RelayConfig struct {
	Executable string // the hitclaim binary
	Name       string
	Listen     string
	KeyFile    string
	Flags      []string // more flags for the relay command
	Network    Network
}

// Relay is a running relay.
type Relay struct {
	*Process
	Addr string // for a daemon's --relay
}

type relayReady struct {
	Addrs   []string `json:"addrs"`
	Metrics string   `json:"metrics"`
}

// StartRelay returns once the relay serves. If it fails, no process is left.
func StartRelay(ctx context.Context, config RelayConfig) (*Relay, error) {
	p, ready, err := start[relayReady](ctx, config.Name, config.Network, append([]string{
		config.Executable, "relay", "--listen", config.Listen, "--key", config.KeyFile,
		"--metrics", "127.0.0.1:0", "--exit-with-parent",
	}, config.Flags...))
	if err != nil {
		return nil, err
	}
	if len(ready.Addrs) == 0 {
		p.Kill()
		return nil, fmt.Errorf("%s printed no address", config.Name)
	}
	p.Metrics = ready.Metrics
	return &Relay{Process: p, Addr: ready.Addrs[0]}, nil
}
