//go:build !race

package cheat_test

const raced = false
