//go:build !race

package main

const sliceFaults = 8000
