//go:build race

package main

const sliceFaults = 3000
