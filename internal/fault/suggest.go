package fault

import (
	"strings"

	"github.com/xrash/smetrics"
)

// The parameters of the Jaro-Winkler similarity, which ranges from 0 to 1.
const (
	similarityThreshold  = 0.8
	prefixBoostThreshold = 0.7
	maxPrefixLength      = 4
)

// FindClosest returns the element of candidates that input is most likely a typo of, ignoring case.
// It returns "" if none is similar enough.
func FindClosest[T ~string](input T, candidates ...T) T {
	var best T
	bestScore := similarityThreshold
	lowerInput := strings.ToLower(string(input))
	for _, candidate := range candidates {
		lowerCandidate := strings.ToLower(string(candidate))
		score := smetrics.JaroWinkler(lowerInput, lowerCandidate, prefixBoostThreshold, maxPrefixLength)
		if score > bestScore {
			best = candidate
			bestScore = score
		}
	}
	return best
}

// Suggest sets e.Hint to `did you mean "x"?`, where x is the element of candidates that is most similar to input, and
// returns e. If none is similar enough, it leaves the hint unchanged.
func (e *Error) Suggest(input string, candidates ...string) *Error {
	if suggestion := FindClosest(input, candidates...); suggestion != "" {
		return e.WithHint("did you mean %s?", Quote(suggestion))
	}
	return e
}

// InvalidChoice returns the usage error for a value of flag that is not one of choices.
// The message lists the choices, and the hint suggests a similar one.
func InvalidChoice[T ~string](flag string, value T, choices ...T) *Error {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return Usage("%s takes one of: %s (got %s)", flag, strings.Join(names, " "), Quote(string(value))).
		Suggest(string(value), names...)
}
