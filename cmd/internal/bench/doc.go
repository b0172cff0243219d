// Package bench has no code of its own. Its benchmarks run the built binary as players would, each member in a process
// of its own, and print what that costs as ratios. docs/performance.md has the method and the figures.
package bench
