// Package delivery measures how long a claim takes to reach its target over a bad link, beside a libp2p QUIC stream and
// KCP. All of it is in test files, so that what it compares with stays out of the binary.
//
//	go test -run '^$' -bench Delivery ./peer/internal/bench/delivery
//
// Every carrier runs at every link at the same time, so all meet the same noise from the machine. A run takes under
// three minutes; -span shortens it. A missed target is printed, and fails nothing.
package delivery
