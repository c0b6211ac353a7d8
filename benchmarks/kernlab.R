# Time one of kernlab's machines: Rscript kernlab.R DATA TYPE C TOL REPEATS OUT
# DATA has the features, then the class. Prints the median seconds; writes alpha to OUT.
suppressMessages(library(kernlab))
args <- commandArgs(trailingOnly = TRUE)
data <- as.matrix(read.table(args[1]))
X <- data[, -ncol(data)]
y <- factor(data[, ncol(data)])

fit <- function(rows) {
  ksvm(X[rows, ], y[rows], type = args[2], C = as.numeric(args[3]), tol = as.numeric(args[4]),
       kpar = list(sigma = 1 / ncol(X)), scaled = FALSE, fit = FALSE, cache = 1024)
}

invisible(fit(which(ave(seq_along(y), y, FUN = seq_along) <= 5)))  # warm up
seconds <- numeric(as.integer(args[5]))
for (run in seq_along(seconds)) {
  seconds[run] <- system.time(model <- fit(seq_along(y)))[["elapsed"]]
}
cat(median(seconds))
write.table(alpha(model), args[6], row.names = FALSE, col.names = FALSE)
