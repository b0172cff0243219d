// Package verify is the receiver's side of a hit. It checks shots and claims, and where a claim cannot stand as it is,
// tests the pellets itself against a rewound pose. It returns a verdict and the figures that decided it.
//
// A receiver keeps one Shooter for each other member and tells it what that member announces, in the member's own
// order. Shooter.Shot runs the checks on a shot (shot.go). For each claim the receiver then fills in a Case, and
// Verifier.Claim runs the checks on that (claim.go). Every check is a function named after its reason.
//
// Nothing here does I/O, reads a clock or allocates once it is warm.
package verify
