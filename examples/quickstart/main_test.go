package main

func Example() {
	main()
	// Output:
	// English and French cosines correlate: r = 0.94, p = 0.001
	// The translation is the nearest of three 99% of the time
	//
	// A storm closed the harbour and kept the boats at the quay.
	// Without the boats, the market had no fish.
	// ROUGE-1 F = 0.36
}
