"""Operations that the models use, each with a plain torch form and a tuned one for fp32 on a CPU.

The tuned forms run on one thread and treat each row alone, so a row's result does not depend on its batch.
"""
