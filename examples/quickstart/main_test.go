package main

func Example() {
	main()
	// Output:
	// English and French cosines correlate: r = 0.94, p = 0.001
	// The translation is the nearest of three 99% of the time
	//
	// A storm closed the harbour and kept the boats at the quay.
	// The town will pay for a wall against the next storm.
	// ROUGE-1 F = 0.67
}
