package main

func rougeJobs() []job { return nil }
