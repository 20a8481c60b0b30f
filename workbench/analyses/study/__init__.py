"""Do the figures of a published study come out again?"""
