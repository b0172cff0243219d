//go:build race

package main

const sliceFaults = 2000
