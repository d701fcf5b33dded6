"""The methods' sources, as a reference list gives them."""

from typing import Final

JEFFERYS: Final = (
    "Jefferys, W. H. (1990). Bayesian analysis of random event generator data. Journal of "
    "Scientific Exploration, 4(2), 153–169."
)
BAYARRI_BERGER: Final = (
    "Bayarri, M. J., & Berger, J. (1991). Comment on “Replication and meta-analysis in "
    "parapsychology”. Statistical Science, 6(4), 379–382. "
    "https://doi.org/10.1214/ss/1177011578"
)
BERGER_SELLKE: Final = (
    "Berger, J. O., & Sellke, T. (1987). Testing a point null hypothesis: The irreconcilability "
    "of P values and evidence. Journal of the American Statistical Association, 82(397), 112–122. "
    "https://doi.org/10.1080/01621459.1987.10478397"
)
SELLKE: Final = (
    "Sellke, T., Bayarri, M. J., & Berger, J. O. (2001). Calibration of p values for testing "
    "precise null hypotheses. The American Statistician, 55(1), 62–71. "
    "https://doi.org/10.1198/000313001300339950"
)
HELD_OTT: Final = (
    "Held, L., & Ott, M. (2018). On p-values and Bayes factors. Annual Review of Statistics and "
    "Its Application, 5, 393–419. "
    "https://doi.org/10.1146/annurev-statistics-031017-100307"
)
ROUDER_T: Final = (
    "Rouder, J. N., Speckman, P. L., Sun, D., Morey, R. D., & Iverson, G. (2009). Bayesian t tests "
    "for accepting and rejecting the null hypothesis. Psychonomic Bulletin & Review, 16(2), "
    "225–237. "
    "https://doi.org/10.3758/PBR.16.2.225"
)
GRONAU_T: Final = (
    "Gronau, Q. F., Ly, A., & Wagenmakers, E.-J. (2020). Informed Bayesian t-tests. The American "
    "Statistician, 74(2), 137–143. "
    "https://doi.org/10.1080/00031305.2018.1562983"
)
MAIER: Final = (
    "Maier, M., Bartoš, F., Quintana, D. S., Dablander, F., van den Bergh, D., Marsman, M., Ly, "
    "A., & Wagenmakers, E.-J. (2025). Model-averaged Bayesian t tests. Psychonomic Bulletin & "
    "Review, 32(3), 1007–1031. "
    "https://doi.org/10.3758/s13423-024-02590-5"
)
MOREY_ROUDER: Final = (
    "Morey, R. D., & Rouder, J. N. (2011). Bayes factor approaches for testing interval null "
    "hypotheses. Psychological Methods, 16(4), 406–419. "
    "https://doi.org/10.1037/a0024377"
)
DIENES: Final = (
    "Dienes, Z. (2014). Using Bayes to get the most out of non-significant results. Frontiers in "
    "Psychology, 5, 781. "
    "https://doi.org/10.3389/fpsyg.2014.00781"
)
LY: Final = (
    "Ly, A., Verhagen, J., & Wagenmakers, E.-J. (2016). Harold Jeffreys’s default Bayes factor "
    "hypothesis tests: Explanation, extension, and application in psychology. Journal of "
    "Mathematical Psychology, 72, 19–32. "
    "https://doi.org/10.1016/j.jmp.2015.06.004"
)
VAN_DOORN_RANKS: Final = (
    "van Doorn, J., Ly, A., Marsman, M., & Wagenmakers, E.-J. (2020). Bayesian rank-based "
    "hypothesis testing for the rank sum test, the signed rank test, and Spearman’s ρ. Journal of "
    "Applied Statistics, 47(16), 2984–3006. https://doi.org/10.1080/02664763.2019.1709053"
)
VAN_DOORN_KENDALL: Final = (
    "van Doorn, J., Ly, A., Marsman, M., & Wagenmakers, E.-J. (2018). Bayesian inference for "
    "Kendall’s rank correlation coefficient. The American Statistician, 72(4), 303–308. "
    "https://doi.org/10.1080/00031305.2016.1264998"
)
MCNEMAR: Final = (
    "McNemar, Q. (1947). Note on the sampling error of the difference between correlated "
    "proportions or percentages. Psychometrika, 12(2), 153–157. https://doi.org/10.1007/BF02295996"
)
PRZYBOROWSKI: Final = (
    "Przyborowski, J., & Wileński, H. (1940). Homogeneity of results in testing samples from "
    "Poisson series. Biometrika, 31(3/4), 313–323. https://doi.org/10.1093/biomet/31.3-4.313"
)
KASS_VAIDYANATHAN: Final = (
    "Kass, R. E., & Vaidyanathan, S. K. (1992). Approximate Bayes factors and orthogonal "
    "parameters, with application to testing equality of two binomial proportions. Journal of the "
    "Royal Statistical Society, Series B, 54(1), 129–144. "
    "https://doi.org/10.1111/j.2517-6161.1992.tb01868.x"
)
ROUDER_ANOVA: Final = (
    "Rouder, J. N., Morey, R. D., Speckman, P. L., & Province, J. M. (2012). Default Bayes factors "
    "for ANOVA designs. Journal of Mathematical Psychology, 56(5), 356–374. "
    "https://doi.org/10.1016/j.jmp.2012.08.001"
)
VAN_DEN_BERGH: Final = (
    "van den Bergh, D., Wagenmakers, E.-J., & Aust, F. (2023). Bayesian repeated-measures analysis "
    "of variance: An updated methodology implemented in JASP. Advances in Methods and Practices in "
    "Psychological Science, 6(2). https://doi.org/10.1177/25152459231168024"
)
WESTFALL: Final = (
    "Westfall, P. H., Johnson, W. O., & Utts, J. M. (1997). A Bayesian perspective on the "
    "Bonferroni adjustment. Biometrika, 84(2), 419–427. https://doi.org/10.1093/biomet/84.2.419"
)
MOREY_INTERVALS: Final = (
    "Morey, R. D. (2008). Confidence intervals from normalized data: A correction to Cousineau "
    "(2005). Tutorials in Quantitative Methods for Psychology, 4(2), 61–64. "
    "https://doi.org/10.20982/tqmp.04.2.p061"
)
LIANG: Final = (
    "Liang, F., Paulo, R., Molina, G., Clyde, M. A., & Berger, J. O. (2008). Mixtures of g priors "
    "for Bayesian variable selection. Journal of the American Statistical Association, 103(481), "
    "410–423. "
    "https://doi.org/10.1198/016214507000001337"
)
JOHNSON: Final = (
    "Johnson, V. E. (2005). Bayes factors based on test statistics. Journal of the Royal "
    "Statistical Society, Series B, 67(5), 689–701. "
    "https://doi.org/10.1111/j.1467-9868.2005.00521.x"
)
GUNEL_DICKEY: Final = (
    "Gunel, E., & Dickey, J. (1974). Bayes factors for independence in contingency tables. "
    "Biometrika, 61(3), 545–557. "
    "https://doi.org/10.1093/biomet/61.3.545"
)
GOOD: Final = (
    "Good, I. J. (1967). A Bayesian significance test for multinomial distributions. Journal of "
    "the Royal Statistical Society, Series B, 29(3), 399–418. "
    "https://doi.org/10.1111/j.2517-6161.1967.tb00705.x"
)
GRONAU_META: Final = (
    "Gronau, Q. F., Heck, D. W., Berkhout, S. W., Haaf, J. M., & Wagenmakers, E.-J. (2021). A "
    "primer on Bayesian model-averaged meta-analysis. Advances in Methods and Practices in "
    "Psychological Science, 4(3). "
    "https://doi.org/10.1177/25152459211031256"
)
IYENGAR: Final = (
    "Iyengar, S., & Greenhouse, J. B. (1988). Selection models and the file drawer problem. "
    "Statistical Science, 3(1), 109–117. "
    "https://doi.org/10.1214/ss/1177013012"
)
VERHAGEN: Final = (
    "Verhagen, J., & Wagenmakers, E.-J. (2014). Bayesian tests to quantify the result of a "
    "replication attempt. Journal of Experimental Psychology: General, 143(4), 1457–1475. "
    "https://doi.org/10.1037/a0036731"
)
PAWEL_HELD: Final = (
    "Pawel, S., & Held, L. (2022). The sceptical Bayes factor for the assessment of replication "
    "success. Journal of the Royal Statistical Society, Series B, 84(3), 879–911. "
    "https://doi.org/10.1111/rssb.12491"
)
SCHOENBRODT: Final = (
    "Schönbrodt, F. D., & Wagenmakers, E.-J. (2018). Bayes factor design analysis: Planning for "
    "compelling evidence. Psychonomic Bulletin & Review, 25(1), 128–142. "
    "https://doi.org/10.3758/s13423-017-1230-y"
)
