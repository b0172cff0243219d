// Package claim defines the words of hit registration as types, and holds the shooter's judge.
//
// A member announces its Poses, and others keep them in a History from which they draw a View. When it attacks it
// announces a Shot, and Attack.Judge tests the shot against the view and the level. Each body that was hit becomes a
// Claim. The target's authority answers with a Verdict, which becomes an Entry of the ledger.
//
// Nothing here does I/O, and the hot calls append to the caller's buffers.
package claim
