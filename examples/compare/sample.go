package main

// The sample is model-written: a notice at a harbour, and three renderings of it.
var (
	sampleReferences = [][]string{{
		"The ferry leaves the harbour at 7.30 every morning.",
		"Tickets are sold on board and at the town hall.",
		"Children under six and dogs travel free of charge.",
		"In strong winds the crossing may be cancelled without notice.",
		"Bicycles must be left on the lower deck.",
		"The last boat returns from the island at sunset.",
		"Please do not feed the gulls.",
		"Lost property is kept at the harbour office for three weeks.",
	}}
	sampleSystems = map[string][]string{
		"careful": {
			"The ferry leaves the harbour every morning at 7.30.",
			"Tickets are sold on board and in the town hall.",
			"Children under six and dogs travel for free.",
			"In strong winds the crossing can be cancelled without notice.",
			"Bicycles must stay on the lower deck.",
			"The last boat comes back from the island at sunset.",
			"Please do not feed the seagulls.",
			"Lost property is kept for three weeks at the harbour office.",
		},
		"free": {
			"The ferry leaves the port at 7.30 every morning.",
			"You can buy tickets on board and at the town hall.",
			"Children under six and dogs travel free of charge.",
			"Strong winds may stop the crossing without notice.",
			"Leave bicycles on the lower deck.",
			"The last boat returns from the island at dusk.",
			"Do not feed the gulls, please.",
			"The harbour office keeps lost property for three weeks.",
		},
		"literal": {
			"The ferry drives each morning at 7.30 from the port off.",
			"Cards gives it on board and in the council house.",
			"Children under six and dogs drive gratis.",
			"By strong wind can the overfare without announcement fall out.",
			"Wheels must on the underdeck stay.",
			"The last boat comes by sundown from the island back.",
			"Please the mews not feed.",
			"Found things lie three weeks in the port bureau.",
		},
	}
)
