# R's side of benchmarks/linear.py: the models in models.txt, on data.csv, in the folder given.
suppressMessages(library(BayesFactor))

folder <- commandArgs(TRUE)[1]
data <- read.csv(file.path(folder, "data.csv"), stringsAsFactors = TRUE)
models <- readLines(file.path(folder, "models.txt"))
set.seed(1)

every_model <- function() {
  if (identical(models, "every subset")) {
    found <- regressionBF(y ~ ., data, progress = FALSE)@bayesFactor
    return(setNames(found$bf, rownames(found)))
  }
  sapply(models, function(model) {
    formula <- as.formula(paste("y ~", model))
    lmBF(formula, data, whichRandom = intersect("id", names(data)), progress = FALSE)@bayesFactor$bf
  })
}

# Prints the best processor time of as many runs as fit two seconds, and each model's ln BF10.
times <- c()
while (sum(times) < 2) times <- c(times, sum(system.time(found <- every_model())[1:2]))
cat(min(times), "\n")
cat(paste(names(found), format(found, digits = 17), sep = "\t"), sep = "\n")
