// Package home tests whole matches over the connections that people have at home: slow uplinks, outages and jitter.
package home
