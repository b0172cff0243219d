// Package delivery measures how long a claim takes to reach its target over a bad link, beside a libp2p QUIC stream and
// KCP. It is in a module of its own, so that those who import hitclaim do not depend on what it compares with.
//
//	go -C peer/internal/bench test -run '^$' -bench Delivery ./delivery
//
// Every carrier runs at every link at the same time, so all meet the same noise from the machine. A run takes under
// three minutes; -span shortens it. A missed target is printed, and fails nothing.
package delivery
