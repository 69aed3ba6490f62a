# Writes the tables of vegan and ecodist, and their results, to a folder.
suppressPackageStartupMessages({library(vegan); library(ecodist)})
setwd(commandArgs(trailingOnly = TRUE)[1])
data(varespec, varechem, mite, mite.env, mite.xy, graze)
put <- function(name, values) writeLines(sprintf("%.17g", values), name)
tables <- list(varespec = varespec, varechem = varechem, mite = mite, mite.env = mite.env[, 1:2], mite.xy = mite.xy,
  grass = graze["LOAR10"], location = graze["sitelocation"], forest = graze["forestpct"], graze = graze[, -(1:2)])
for (name in names(tables)) write.csv(tables[[name]], paste0(name, ".csv"))

for (name in c("varespec", "mite")) {
  x <- tables[[name]]
  for (method in c("euclidean", "manhattan", "bray")) put(paste(name, method), vegdist(x, method))
  put(paste(name, "jaccard"), vegdist(x, "jaccard", binary = TRUE))
  put(paste(name, "ruzicka"), vegdist(x, "jaccard"))
  put(paste(name, "scaled-euclidean"), dist(scale(x)))
  put(paste(name, "correlation"), as.dist(1 - cor(t(x))))
  put(paste(name, "cosine"), vegdist(x, "chord")^2 / 2)
}
put("mantel", c(
  vegan::mantel(vegdist(varespec), dist(scale(varechem)), permutations = 0)$statistic,
  mantel.partial(vegdist(mite), dist(scale(tables$mite.env)), dist(mite.xy), permutations = 0)$statistic))

set.seed(1)
grass <- dist(tables$grass); location <- dist(tables$location); forest <- dist(tables$forest); all <- vegdist(tables$graze)
put("graze bray", all)
for (method in c("pearson", "spearman")) {
  ranks <- method == "spearman"
  fit <- MRM(grass ~ location + forest, nperm = 10000, mrank = ranks)
  put(paste("mrm", method), c(fit$coef[, 1], fit$r.squared[1], fit$F.test[1], fit$coef[-1, 2], fit$r.squared[2]))
  # These are r, and the means and deviations of the limits over many runs.
  limits <- function(formula) {
    runs <- replicate(60, ecodist::mantel(formula, nperm = 0, mrank = ranks))
    c(runs[1, 1], rowMeans(runs[5:6, ]), apply(runs[5:6, ], 1, sd))
  }
  put(paste("limits", method), c(limits(grass ~ forest), limits(grass ~ forest + location + all)))
}
