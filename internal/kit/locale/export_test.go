package locale

// English and Arity are for the tests that import packages which import this one.
var English, Arity = english, arity
