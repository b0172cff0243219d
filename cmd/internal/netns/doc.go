// Package netns makes Linux network namespaces that have no link to the machine's own network, for soaks and tests. A
// process needs no privilege for that if it was started in an Enclosure.
package netns
