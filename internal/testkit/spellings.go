package testkit

// Spellings are ways to write one word, which every package must find the same.
var Spellings = []struct{ Language, A, B string }{
	{"", "ﬁnance", "finance"}, {"en", "eﬃcient", "efficient"}, {"", "CO₂", "CO2"}, {"", "µm", "μm"},
	{"", "ｶﾞｲﾄﾞ", "ガイド"}, {"", "⼈⼝", "人口"}, {"", "２０２４", "2024"}, {"", "٢٠٢٤", "2024"}, {"", "𝐛𝐨𝐥𝐝", "bold"},
	{"", "5㎏", "5kg"}, {"", "ﺳﻼﻡ", "سلام"},
	{"", "STRASSE", "Straße"}, {"de", "STRASSE", "Straße"}, {"el", "ΟΔΌΣ", "οδός"},
	{"", "葛\U000e0100城", "葛城"}, {"", "har\u00adbour", "harbour"}, {"", "ท่า\u200bเรือ", "ท่าเรือ"},
	{"fa", "می\u200cروم", "ميروم"},
	{"ro", "informație", "informaţie"}, {"ru", "самолёт", "самолет"}, {"ru", "Росси́я", "Россия"},
	{"ar", "كَتَبَ", "كتب"}, {"", "كَتَبَ", "كتب"}, {"ar", "أحمد", "احمد"}, {"ar", "كتـــاب", "كتاب"},
	{"he", "שָׁלוֹם", "שלום"}, {"fr", "cœur", "coeur"}, {"af", "ŉ Boot", "'n boot"},
}
