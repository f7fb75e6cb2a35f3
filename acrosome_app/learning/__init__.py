"""Networks, cross-fitting, validation and detector ensembles."""
