// Package examples holds no Go code for users. Its tests build the games beside it with their own toolchains, and play
// them against real daemons.
package examples
