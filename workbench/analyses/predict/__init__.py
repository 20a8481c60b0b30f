"""What does a fitted model say of new patients?"""
