package translate

// These weights are maximum-likelihood fits, on the data that calibrate_test.go
// names. To fit them anew, in the order of this file:
//
//	go test ./translate -run Calibrate -v -calibrate

// scoreUnit is by how much a score of 1 raises a candidate's log odds.
const scoreUnit = 11.6

var rankWeights = rankFeatures{
	rankCosine:            1,
	rankCosineByReference: 0.195,
	rankForward:           0.314,
	rankBackward:          0.407,
	rankWords:             -0.3,
	rankLength:            0.0949,
	rankSounds:            0.303,
	rankSharedSounds:      0.231,
	rankSharedNumbers:     0.0894,
	rankOtherNumbers:      -0.18,
	rankEnding:            -0.111,
	rankStops:             -0.0568,
}

var hubWeights = hubFeatures{hubCosine: 0.429, hubKnown: 0.413}

// linkWeights has a column for each pass.
var linkWeights = [linkFeatureCount][passes]float64{
	linkBias:               {-1.13, 3.4, 1.49},
	linkTokens:             {-0.173, -0.463, -0.386},
	linkSize:               {0.0831, -0.0457, 0.0108},
	linkLesserLead:         {0.279, 0.68, 0.714},
	linkGreaterLead:        {-0.0509, 0.0751, 0.13},
	linkFreeLead:           {1.45, 0.331, 0.306},
	linkExplained:          {-4.36, -5.11, -4.32},
	linkExplainedByTokens:  {0.563, 1.54, 1.46},
	linkWeakerWords:        {0.617, 0.335, 0.335},
	linkWordsPerToken:      {1.64, -0.41, 0.0722},
	linkKnown:              {-4.63, -3.13, -3.07},
	linkLength:             {0.709, 0.555, 0.575},
	linkOtherNumbers:       {-1.45, -1.2, -1.21},
	linkEnding:             {-0.325, -0.384, -0.479},
	linkReference:          {0.11, -0.544, -0.299},
	linkUsualKnown:         {2.31, 4.71, 2.96},
	linkParagraphs:         {0.0749, -0.288, -0.411},
	linkLevel:              {0.461, -0.228, -0.132},
	linkLikely:             {0, 0.653, 0.498},
	linkMostlyLikely:       {0, 0.263, 0.33},
	linkSure:               {0, 1.18, 0.484},
	linkUsualExplained:     {0, -7.21, -4.9},
	linkLeadByLikely:       {0, -0.00273, -0.0779},
	linkOwnLevel:           {0, 0.622, 0.439},
	linkLevelByLikely:      {0, -0.394, -0.139},
	linkAboveStrangers:     {0, 1.71, 1.19},
	linkReferenceCloseness: {0, -0.501, -0.463},
}

// faultWeights has a column for Unrelated, CutShort, Merged and NumbersDiffer.
var faultWeights = [rowFeatureCount][modelledFaults]float64{
	rowBias:            {-0.153, -3.14, -6.99, -4.51},
	rowTokens:          {0.061, -0.286, 0.727, 0.423},
	rowKnown:           {1.28, -0.149, 1.54, 0.408},
	rowForward:         {-0.683, 0.218, -0.4, -0.294},
	rowBackward:        {-1.27, -0.403, -0.177, 0.205},
	rowShortfall:       {-0.076, 0.0597, -0.569, -0.095},
	rowFarShortfall:    {0.595, 0.253, 0.638, -0.279},
	rowSounds:          {-3.4, -1.18, -1.16, 0.0656},
	rowDeviation:       {-0.0681, -2.75, 1.54, 0.199},
	rowLength:          {-1.2, -0.552, -0.695, 0.0328},
	rowExcess:          {0.824, -1.99, 5.22, -0.651},
	rowSourceStopped:   {0.607, 2.53, 1.88, 0.344},
	rowTargetStopped:   {0.108, -0.0874, -0.658, 0.468},
	rowMoreStops:       {0.0847, -0.224, 1.52, 0.024},
	rowSharedNumbers:   {-1.07, -0.0189, 0.0108, 0.155},
	rowSourceNumbers:   {2.12, 1.7, 0.0755, -2.65},
	rowTargetNumbers:   {2.67, 0.116, 2.29, 3.39},
	rowConflict:        {-2.41, -1.2, -1.56, 5.86},
	rowPreciseConflict: {0.474, -0.899, 0.373, 1.45},
}
