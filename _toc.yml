format: jb-book
root: chapters/00_introduction
chapters:
  - file: chapters/01_least_squares_mle
  - file: chapters/03_logistic_regression
  - file: chapters/04_newtons_method
  - file: chapters/05_exponential_family
  - file: chapters/06_glms
  - file: chapters/07_softmax
  - file: chapters/08_gda
