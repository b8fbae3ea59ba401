"""BertSum's networks. `config` and `inputs` import no torch, so a warm run can use them."""
