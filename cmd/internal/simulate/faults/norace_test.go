//go:build !race

package main

const sliceFaults = 6000
