// Package verify is the receiver's side of a hit. It checks shots and claims, and where a claim cannot stand as it is,
// tests the pellets itself against a rewound pose. It returns a verdict and the figures that decided it.
//
// checks.go is the table of checks. A receiver keeps one Shooter for each body and tells it what that body announces, in
// order. Shooter.Shot runs the checks on a shot (shot.go). For each claim the receiver then fills in a Case, and
// Verifier.Claim runs the checks on that (hit.go, age.go and place.go). Trace goes through the table again for a ruling
// in a log.
//
// The verifier does no I/O, reads no clock, and allocates nothing once it is warm. Of this package, only the types that a
// log holds are part of the promised API: Ruling, Figures and Link.
package verify
